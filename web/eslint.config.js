import js from "@eslint/js";
import typescript from "typescript-eslint";

// Paths are relative to the root of the checkout, where `npm run lint` starts ESLint.
export default [
  { ignores: ["web/src/api/openapi.d.ts"] },
  js.configs.recommended,
  ...typescript.configs.recommendedTypeChecked.map((config) => ({
    ...config,
    files: ["**/*.ts", "**/*.tsx"],
  })),
  {
    // node:test awaits its own tests.
    files: ["testsuite/**/*.ts"],
    rules: {
      "@typescript-eslint/no-floating-promises": [
        "error",
        { allowForKnownSafeCalls: ["describe", "it"] },
      ],
    },
  },
  {
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-restricted-syntax": [
        "error",
        {
          selector:
            ":matches(Identifier, JSXIdentifier)[name=/^(dangerouslySetInnerHTML|(inner|outer|insertAdjacent)HTML)$/]",
          message: "Names and outputs are users' text, and must never be parsed as markup.",
        },
      ],
    },
  },
];
