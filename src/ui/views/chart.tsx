import { useEffect, useRef } from "preact/hooks";

type Charts = typeof import("../charts.ts");

/** The plotting library is large, so it is loaded with the first chart. */
export function Chart({ label, draw }: { label: string; draw: (charts: Charts, width: number) => Element }) {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // An observer reports at once, and again whenever the width changes.
    const observer = new ResizeObserver(async () => {
      const charts = await import("../charts.ts");
      const chart = box.current && draw(charts, box.current.clientWidth);
      chart?.setAttribute("aria-hidden", "true");
      if (chart) box.current?.replaceChildren(chart);
    });
    observer.observe(box.current!);
    return () => observer.disconnect();
  });
  return <div ref={box} class="chart" role="img" aria-label={label} />;
}
