import js from "./web/node_modules/@eslint/js/src/index.js";

export default [
  { ignores: ["benches", "dist", "target", "web/node_modules"] },
  js.configs.recommended,
  // The type checker finds unknown names, and knows the browser's.
  { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": ["error", { destructuring: "all" }] } },
];
