import { defineConfig, type UserConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import { kernelsPlugin } from "./src/kernels/compile.ts";
import { runtimePlugin } from "./src/node/runtime-plugin.ts";
import { ISOLATION } from "./src/site/headers.ts";
import { plainWorkersPlugin, policyPlugin } from "./src/site/plugins.ts";

const rolldownOptions = { checks: { bundlerTimings: false } };

const app: UserConfig = {
  base: "./",
  appType: "mpa",
  server: { headers: ISOLATION },
  worker: { format: "es", rolldownOptions, plugins: () => [kernelsPlugin(), plainWorkersPlugin] },
  build: {
    outDir: "dist/app",
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 8000,
    reportCompressedSize: false,
    // A script's list of files to preload would be wrong once the library has been bundled again.
    modulePreload: {
      polyfill: false,
      resolveDependencies: (_, files, { hostType }) => (hostType === "html" ? files : []),
    },
    rolldownOptions: {
      ...rolldownOptions,
      // The library for browsers shares the app's workers and their files.
      input: { index: "index.html", speed: "speed.html", library: "src/browser/index.ts" },
      preserveEntrySignatures: "exports-only",
      output: { entryFileNames: ({ name }) => (name === "library" ? "library.js" : "assets/[name]-[hash].js") },
    },
  },
  plugins: [
    // The development server serves workers with these plugins.
    kernelsPlugin(),
    policyPlugin,
    plainWorkersPlugin,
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
  plugins: [runtimePlugin],
  build: {
    outDir: "dist/node",
    target: "node26",
    rolldownOptions: { input: { gainful: "src/cli/main.ts", index: "src/index.ts" } },
  },
};

export default defineConfig(({ isSsrBuild, command }) => ({
  logLevel: command === "build" ? "warn" : "info",
  ...(isSsrBuild ? node : app),
}));
