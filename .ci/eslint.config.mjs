// For the scripts that the gate embeds and gives to Node.
import js from "@eslint/js";

const globals = { console: "readonly", process: "readonly", __dirname: "readonly" };

export default [js.configs.recommended, { languageOptions: { globals } }];
