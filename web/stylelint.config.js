// Holds the style sheets to the browsers in `.browserslistrc`.

import browserslist from "browserslist";

/** Where one of these is missing, the page looks a little plainer and works the same. */
const NICETIES = ["forced-color-adjust", "resize", "rx", "scrollbar-width", "text-wrap"].map((name) => `properties.${name}`);
/** The plugin knows nothing of functions, so a new one must be looked up before it is added here. */
const FUNCTIONS = ["calc", "clamp", "drop-shadow", "grayscale", "inset", "max", "min", "minmax", "repeat", "var"];

export default {
  plugins: ["stylelint-browser-compat"],
  rules: {
    "function-allowed-list": FUNCTIONS,
    "plugin/browser-compat": [true, { browserslist: browserslist(), allow: { features: NICETIES, partialImplementation: true } }],
  },
};
