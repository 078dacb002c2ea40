import js from "@eslint/js";
import globals from "globals";

// Names come from scenario files, so nothing may parse a string as markup.
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Build nodes with `element`, so that text stays text.",
}));

/** Imports point one way: each page uses `shared`, and nothing uses a page. */
const pages = { group: ["../game/*", "../editor/*"], message: "Move it to `shared`." };

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  {
    files: ["src/**"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": ["error", ...markup],
      "no-restricted-imports": ["error", { patterns: [pages] }],
    },
  },
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
