import * as Plot from "@observablehq/plot";
import type { AlignStep } from "../align/step.ts";
import type { Probe } from "../evaluate/outcomes.ts";
import type { MethodScore } from "../evaluate/summary.ts";
import { BUCKET_COLOURS } from "./buckets.ts";
import { methodName } from "./methods.ts";

const STYLE = { fontFamily: "inherit", fontSize: "12px", overflow: "visible" };

function colourOf({ select }: MethodScore): string {
  return select === "gain" || select === "relevance" ? `var(--${select})` : "var(--muted)";
}

export function methodsChart(scores: MethodScore[], width: number) {
  const y = ({ select }: MethodScore) => methodName(select);
  return Plot.plot({
    width,
    height: 50 + 32 * scores.length,
    marginLeft: 120,
    marginBottom: 38,
    style: STYLE,
    x: { domain: [0, 100], label: "Avg, with its 95% interval", labelArrow: false, grid: true, ticks: 5 },
    y: { domain: scores.map(y), label: null, tickSize: 0 },
    color: { type: "identity" },
    marks: [
      Plot.barX(scores, { x: "avg", y, fill: colourOf, fillOpacity: 0.55, insetTop: 3, insetBottom: 3, rx: 3 }),
      Plot.ruleY(scores, {
        x1: (score) => score.avgInterval[0],
        x2: (score) => score.avgInterval[1],
        y,
        marker: "tick",
      }),
    ],
  });
}

/** Shape says whether a passage holds the answer, and colour whether the model then gave it. */
export function probesChart(probes: Probe[], width: number) {
  return Plot.plot({
    width,
    height: 280,
    marginBottom: 38,
    style: STYLE,
    x: { label: "Relevance", labelArrow: false, grid: true, nice: true },
    y: { label: "Measured gain", labelArrow: false, grid: true, nice: true },
    color: { type: "identity" },
    symbol: { type: "identity" },
    marks: [
      Plot.dot(probes, {
        x: "relevance",
        y: "gain",
        r: 4,
        strokeWidth: 1.75,
        symbol: ({ holds }: Probe) => (holds ? "circle" : "times"),
        stroke: ({ answered }: Probe) => (answered ? "var(--gain)" : "var(--bad)"),
      }),
    ],
  });
}

interface Curve {
  values: (number | undefined)[];
  stroke: string;
}

/** Each curve's running mean. A curve that is alone shows its points too. */
function curvesChart(label: string, curves: Curve[], width: number, height: number) {
  const steps = Math.max(...curves.map(({ values }) => values.length));
  return Plot.plot({
    width,
    height,
    marginBottom: 38,
    marginLeft: 46,
    style: STYLE,
    x: {
      label: "Step",
      labelArrow: false,
      interval: 1,
      type: "linear",
      ticks: Math.min(width / 80, steps),
      tickFormat: "d",
    },
    y: { label, labelArrow: false, grid: true, zero: true, nice: true, ticks: 4 },
    marks: curves.map(({ values, stroke }) => {
      const points = values.map((value, i) => ({ step: i + 1, value }));
      const line = { x: "step", y: "value", stroke };
      return [
        curves.length === 1 || steps === 1 ? Plot.dot(points, { ...line, r: 1.5, opacity: 0.5 }) : null,
        Plot.lineY(points, Plot.windowY({ k: Math.ceil(steps / 10), anchor: "end" }, { ...line, strokeWidth: 2 })),
      ];
    }),
  });
}

export function stepChart(label: string, values: number[], width: number) {
  return curvesChart(label, [{ values, stroke: "var(--gain)" }], width, 170);
}

export function rewardChart(history: AlignStep[], width: number) {
  const rows = history.map(({ reward, buckets }): Record<string, number> => ({ reward, ...buckets }));
  const curves = Object.entries(BUCKET_COLOURS).map(([name, stroke]) => ({
    values: rows.map((row) => row[name]),
    stroke,
  }));
  return curvesChart("Share of the rubric met", curves, width, 230);
}
