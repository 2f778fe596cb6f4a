import js from "./web/node_modules/@eslint/js/src/index.js";
import compat from "./web/node_modules/eslint-plugin-compat/lib/cjs/src/index.js";

export default [
  { ignores: ["benches", "dist", "target", "web/node_modules"] },
  js.configs.recommended,
  // Holds the site's scripts to the browsers in `.browserslistrc`.
  { ...compat.configs["flat/recommended"], files: ["web/scripts/*.js"], settings: { lintAllEsApis: true } },
  // The type checker finds unknown names, and knows the browser's.
  { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": ["error", { destructuring: "all" }] } },
];
