import js from "@eslint/js";
import globals from "globals";

// The scripts are joined into one, so each says what it takes from the others and what it gives.
export default [{
  ...js.configs.recommended,
  files: ["**/*.js"],
  languageOptions: { sourceType: "script", globals: globals.browser, parserOptions: { ecmaFeatures: { impliedStrict: true } } },
}];
