// Run from the project's root, which the paths below start from.

import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  { files: ["src/**"], languageOptions: { globals: globals.browser } },
  // A test also has functions that run in its page.
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Users' text must stay text; build elements with dom.js.",
        })),
      ],
    },
  },
];
