import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  cacheDir: "../node_modules/.vite",
  resolve: { tsconfigPaths: true },
  build: {
    // The content security policy refuses fonts that are inlined as data URLs.
    assetsInlineLimit: 0,
    // The bundle is read from the executable, so splitting it gains nothing.
    chunkSizeWarningLimit: 1000,
  },
});
