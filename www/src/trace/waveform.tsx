// The trace as a waveform. Only the columns in view are drawn.

import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import type { Signal, Trace, Value } from "../core.ts";
import type { Viewer } from "../model/viewer.ts";
import { formatTime } from "../time.ts";
import { useViewport } from "../ui/hooks.ts";
import {
  type Column,
  changeBeside,
  columnsOf,
  lastAtMost,
  STEP_WIDTH,
  scanAt,
  shown,
  valuesOf,
  xOf,
} from "./timeline.ts";

const ROW = 24;
const AXIS = 34;

export function Waveform({ viewer, trace, signals }: { viewer: Viewer; trace: Trace; signals: Signal[] }): VNode {
  const columns = useMemo(() => columnsOf(trace), [trace]);
  const rows = useMemo(
    () =>
      signals.map((signal) => ({
        signal,
        values: valuesOf(trace.steps, signal, "values"),
        old: valuesOf(trace.steps, signal, "old"),
      })),
    [trace, signals],
  );
  const [scroller, viewport] = useViewport<HTMLDivElement>();
  const [scan, now] = [viewer.scan.value, viewer.moment.value?.values ?? {}];
  const [cursor, last] = [xOf(columns, scan), columns.at(-1)];
  const [width, height] = [last ? last.x + last.width + 12 : 0, AXIS + rows.length * ROW];
  const at = (x: number) => lastAtMost(columns, (it) => it.x, x);
  const seen = columns.slice(at(viewport.left - 300), at(viewport.left + viewport.width + 300) + 1);
  useEffect(() => {
    const isSeen = cursor > viewport.left + 8 && cursor < viewport.left + viewport.width - 8;
    if (!isSeen && viewport.width > 0) scroller.current?.scrollTo({ left: cursor - viewport.width / 2 });
  }, [cursor, viewport.width]);

  const scrub = (event: PointerEvent) => {
    const canvas = event.currentTarget as SVGElement;
    if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
    if (canvas.hasPointerCapture(event.pointerId))
      viewer.seek(scanAt(columns, event.clientX - canvas.getBoundingClientRect().left));
  };
  const step = (event: KeyboardEvent) => {
    const [before, after] = [changeBeside(trace, scan, -1), changeBeside(trace, scan, 1)];
    const keys = {
      ArrowLeft: event.shiftKey ? before : scan - 1,
      ArrowRight: event.shiftKey ? after : scan + 1,
      PageUp: before,
      PageDown: after,
      Home: 1,
      End: trace.scans,
    };
    if (!Object.hasOwn(keys, event.key)) return;
    event.preventDefault();
    viewer.seek(keys[event.key as keyof typeof keys]);
  };

  return (
    <div class="waveform">
      <div class="names" style={{ paddingTop: `${AXIS}px` }}>
        {rows.map(({ signal: { name, role, type }, old }) => (
          <div
            key={name}
            title={`${name}: ${type}, ${role}${old.at(-1) === undefined ? "" : ". The dashed line is the old version."}`}
          >
            <span class="clipped">{name}</span>
            {role === "input" && <small>in</small>}
            {old.at(-1) !== undefined && <small class="old">old: dashed</small>}
            <b>
              {Object.hasOwn(now, name) &&
                now[name]?.replace(/^(TRUE|FALSE)$/, (word) => (word === "TRUE" ? "1" : "0")).replace("T#", "")}
            </b>
          </div>
        ))}
      </div>
      <div
        class="waves"
        ref={scroller}
        role="slider"
        tabIndex={0}
        aria-label="Scan"
        aria-valuemin={1}
        aria-valuemax={trace.scans}
        aria-valuenow={scan}
        onKeyDown={step}
      >
        <svg
          class="diagram"
          aria-hidden="true"
          width={width}
          height={height}
          onPointerDown={scrub}
          onPointerMove={scrub}
        >
          {seen.map((column) => (
            <Axis key={column.scan} column={column} height={height} period={trace.period_ms} />
          ))}
          {rows.map(({ signal, values, old }, row) => (
            <g key={signal.name} transform={`translate(0 ${AXIS + row * ROW})`}>
              <Wave signal={signal} values={values} columns={seen} />
              {old.at(-1) !== undefined && <Wave signal={signal} values={old} columns={seen} isOld />}
            </g>
          ))}
          <path class="cursor" d={`M${cursor} ${AXIS - 4}V${height}`} />
        </svg>
      </div>
    </div>
  );
}

function Axis({
  column: { x, width, scan, scans },
  height,
  period,
}: {
  column: Column;
  height: number;
  period: number;
}): VNode {
  const isFolded = scans > 1;
  const time = formatTime((isFolded ? scans : scan - 1) * period);
  return (
    <g>
      {isFolded && <rect class="fold" x={x} width={width} height={height} />}
      <path class="grid" d={`M${x} 0V${height}`} />
      <text class="middle" x={x + width / 2} y={13}>
        {isFolded ? `≈ ${scans.toLocaleString("en")}` : scan.toLocaleString("en")}
      </text>
      <text
        class="middle pin"
        x={x + width / 2}
        y={26}
        textLength={time.length * 6 > width - 6 ? width - 6 : undefined}
        lengthAdjust="spacingAndGlyphs"
      >
        {time}
      </text>
    </g>
  );
}

interface WaveProps {
  signal: Signal;
  values: (Value | undefined)[];
  columns: Column[];
  isOld?: boolean;
}

function Wave({ signal, values, columns, isOld }: WaveProps): VNode {
  const known = columns.filter(({ step }) => values[step] !== undefined);
  if (signal.type === "BOOL") {
    const level = ({ step }: Column) => (values[step] ? 5 : 19) + (isOld ? 2 : 0);
    const line = known
      .map((column, index) => `${index === 0 ? "M" : "L"}${column.x} ${level(column)}h${column.width}`)
      .join("");
    const high = known
      .filter(({ step }) => values[step] && !isOld)
      .map(({ x, width }) => `M${x} 5h${width}v14h-${width}z`);
    return (
      <>
        <path class="high" d={high.join("")} />
        <path class={isOld ? "wave old" : "wave"} d={line} />
      </>
    );
  }
  // A number that is not an input may move during a wait.
  const text = ({ step, isWait }: Column) =>
    isWait && signal.role !== "input" && values[step] !== values[step + 1] ? "…" : shown(signal, values[step]);
  const changes = known.filter((column, index) => index === 0 || text(column) !== text(known[index - 1] as Column));
  return (
    <>
      {!isOld && (
        <path
          class="bus"
          d={
            known.map(({ x, width }) => `M${x} 4h${width}M${x} 20h${width}`).join("") +
            changes.map(({ x }) => `M${x} 4v16`).join("")
          }
        />
      )}
      {changes.map((column) => (
        <text
          key={column.scan}
          class={isOld ? "value end" : "pin"}
          x={column.x + (isOld ? column.width - 2 : 4)}
          y={isOld ? 24 : 15.5}
          textLength={text(column).length * 6 > STEP_WIDTH - 6 ? STEP_WIDTH - 6 : undefined}
          lengthAdjust="spacingAndGlyphs"
        >
          {isOld ? `was ${text(column)}` : text(column)}
        </text>
      ))}
    </>
  );
}
