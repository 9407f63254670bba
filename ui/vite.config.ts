import optimizeLocales from "@react-aria/optimize-locales-plugin";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react(), { ...optimizeLocales.vite({ locales: ["en", "zh-CN"] }), enforce: "pre" }],
  cacheDir: "../node_modules/.vite",
  resolve: { tsconfigPaths: true },
  build: {
    // The content security policy refuses fonts that are inlined as data URLs.
    assetsInlineLimit: 0,
    // One small sheet, so that rules keep their order whichever screen is opened first.
    cssCodeSplit: false,
    modulePreload: { polyfill: false },
    chunkSizeWarningLimit: 800,
  },
});
