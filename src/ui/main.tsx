import { render } from "preact";
import { startEngine } from "./state/engine.ts";
import { startServiceWorker } from "./state/offline.ts";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/results.css";
import "./styles/lab.css";
import "./styles/documents.css";
import "./styles/answers.css";
import { App } from "./views/app.tsx";

await startServiceWorker();
startEngine();
render(<App />, document.getElementById("app")!);
