import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  { ignores: ["dist", "coverage"] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  { rules: { eqeqeq: "warn" } },
];
