import { defineConfig, type UserConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import { ISOLATION } from "./src/browser/isolation.ts";
import { kernelsPlugin } from "./src/kernels/compile.ts";

const rolldownOptions = { checks: { bundlerTimings: false } };

const app: UserConfig = {
  base: "./",
  appType: "mpa",
  server: { headers: ISOLATION },
  preview: { headers: ISOLATION, strictPort: true, port: 4747 },
  worker: { format: "es", rolldownOptions, plugins: () => [kernelsPlugin()] },
  build: {
    outDir: "dist/app",
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 8000,
    reportCompressedSize: false,
    rolldownOptions: { ...rolldownOptions, input: ["index.html", "speed.html"] },
  },
  plugins: [
    // The development server serves workers with these plugins.
    kernelsPlugin(),
    VitePWA({
      strategies: "injectManifest",
      srcDir: "workers",
      filename: "offline.ts",
      injectRegister: false,
      injectManifest: { globPatterns: ["**/*"], maximumFileSizeToCacheInBytes: 64e6, rollupFormat: "iife" },
      manifest: {
        name: "Gainful",
        short_name: "Gainful",
        description: "Ask your own documents, privately and offline.",
        theme_color: "#faf9f6",
        background_color: "#faf9f6",
        icons: [{ src: "icon.svg", sizes: "any", type: "image/svg+xml" }],
      },
    }),
  ],
};

const node: UserConfig = {
  publicDir: false,
  build: {
    outDir: "dist/node",
    target: "node20",
    rolldownOptions: { input: { gainful: "src/cli/main.ts", index: "src/index.ts" } },
  },
};

export default defineConfig(({ isSsrBuild, command }) => ({
  logLevel: command === "build" ? "warn" : "info",
  ...(isSsrBuild ? node : app),
}));
