import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses work behind a proxy, under any path.
  base: "./",
  build: {
    target: "es2023",
    // The Content-Security-Policy allows nothing inline.
    assetsInlineLimit: 0,
    modulePreload: false,
    chunkSizeWarningLimit: 1024,
    reportCompressedSize: false,
  },
});
