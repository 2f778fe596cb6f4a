import js from "@eslint/js";

// tsc finds undefined names, and knows each environment's globals.
export default [js.configs.recommended, { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } }];
