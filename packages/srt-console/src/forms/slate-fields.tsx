import { FileInput, NativeSelect } from "@mantine/core";
import { change } from "../api/tools.ts";
import { SLATE_NAMES, SPLICE_NAMES } from "../setting-names.ts";
import { Section } from "../ui/section.tsx";
import classes from "./fields.module.css";
import { binders, type RouteFieldProps } from "./route-draft.ts";

const optionsOf = (names: Record<string, string>) =>
  Object.entries(names).map(([value, label]) => ({ value, label }));
const [SPLICES, SLATES] = [optionsOf(SPLICE_NAMES), optionsOf(SLATE_NAMES)];

interface Props extends RouteFieldProps {
  still: File | null;
  onStill(file: File | null): void;
}

export function SlateFields({ still, onStill, ...props }: Props) {
  const { text } = binders(props);
  return (
    <Section title="What receivers get">
      <div className={classes.grid}>
        <NativeSelect
          className={classes.wide}
          label="At a switch to another encoder"
          data={SPLICES}
          {...text("splice")}
        />
        <NativeSelect label="With no source on air, send" data={SLATES} {...text("slate")} />
        {props.draft.slate === "image" && (
          <FileInput
            className={classes.row}
            label="New still"
            placeholder="PNG or JPEG, up to 2 MiB"
            accept="image/png,image/jpeg"
            value={still}
            onChange={onStill}
            error={props.errors.image}
          />
        )}
      </div>
    </Section>
  );
}

function dataUrlOf(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** It also makes the still the route's slate. */
export const uploadStill = async ({ id }: { id: string }, still: File) =>
  change("set_slate_image", { route_id: id, image: await dataUrlOf(still) });
