// What the editor shows beside and behind the lines. Each mark moves with its line.

import {
  type EditorState,
  type Extension,
  type Range,
  RangeSet,
  type RangeValue,
  StateEffect,
  StateField,
} from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter, lineNumbers } from "@codemirror/view";
import { h } from "../dom";

class Mark extends GutterMarker {
  constructor(
    private readonly kind: string,
    private readonly text = "",
  ) {
    super();
  }

  override eq(other: Mark): boolean {
    return other.kind === this.kind && other.text === this.text;
  }

  override toDOM(): Node {
    return h("span", { class: this.kind }, this.text);
  }
}

/** Marks on whole lines, which are replaced all at once. */
class LineMarks<Value extends RangeValue> {
  private readonly replacement = StateEffect.define<RangeSet<Value>>();
  readonly field = StateField.define<RangeSet<Value>>({
    create: () => RangeSet.empty,
    update: (marks, { effects, changes, docChanged, newDoc }) => {
      for (const effect of effects) if (effect.is(this.replacement)) return effect.value;
      if (!docChanged) return marks;
      const moved: Range<Value>[] = [];
      for (const mark = marks.iter(); mark.value; mark.next()) {
        if (changes.touchesRange(mark.from) === "cover") continue;
        moved.push(mark.value.range(newDoc.lineAt(changes.mapPos(mark.from, 1)).from));
      }
      return RangeSet.of(moved);
    },
  });

  set({ doc }: EditorState, marks: Iterable<[line: number, Value]>): StateEffect<unknown> {
    const placed = [...marks].filter(([line]) => line <= doc.lines);
    const ranges = placed.map(([line, mark]) => mark.range(doc.line(line).from));
    return this.replacement.of(RangeSet.of(ranges, true));
  }

  lines(state: EditorState): number[] {
    const lines = new Set<number>();
    for (const mark = state.field(this.field).iter(); mark.value; mark.next()) {
      lines.add(state.doc.lineAt(mark.from).number);
    }
    return [...lines];
  }
}

export const BREAKPOINT = new Mark("breakpoint");
export const CHANGE = new Mark("change");
export const NEXT_LINE = Decoration.line({ class: "next-instruction" });

export const breakpoints = new LineMarks<GutterMarker>();
export const changes = new LineMarks<GutterMarker>();
export const addresses = new LineMarks<GutterMarker>();
export const nextLine = new LineMarks<Decoration>();

export function addressMark(text: string): GutterMarker {
  return new Mark("address", text);
}

/** A click anywhere in the margin is for the breakpoint of its line. */
export function margin(clicked: (line: number) => void, hasNumbers: boolean): Extension {
  const domEventHandlers = {
    click(view: EditorView, { from }: { from: number }) {
      clicked(view.state.doc.lineAt(from).number);
      return true;
    },
  };
  const column = (name: string, { field }: LineMarks<GutterMarker>) => [
    field,
    gutter({
      class: name,
      markers: (view) => view.state.field(field),
      renderEmptyElements: true,
      domEventHandlers,
    }),
  ];
  return [
    column("breakpoints", breakpoints),
    hasNumbers ? lineNumbers({ domEventHandlers }) : [],
    column("addresses", addresses),
    column("changed-lines", changes),
    nextLine.field,
    EditorView.decorations.from(nextLine.field),
  ];
}
