import react from "@vitejs/plugin-react";
import { defaultClientConditions, defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  resolve: { conditions: ["@patchbay/source", ...defaultClientConditions] },
  build: {
    // The content security policy admits fonts as files only.
    assetsInlineLimit: 0,
    rolldownOptions: { input: ["index.html", "play.html"] },
    chunkSizeWarningLimit: 1000,
    license: { fileName: "THIRD-PARTY-LICENSES.md" },
  },
});
