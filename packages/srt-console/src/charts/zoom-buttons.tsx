import { ActionIcon, Button, Group } from "@mantine/core";
import { ChevronLeft, ChevronRight, ZoomIn, ZoomOut } from "lucide-react";
import { MOVES } from "./zoom.ts";
import type { Zoom } from "./zoom-area.tsx";

const ICONS = { Earlier: ChevronLeft, "Zoom in": ZoomIn, "Zoom out": ZoomOut, Later: ChevronRight };

export function ZoomButtons({ zoom }: { zoom: Zoom }) {
  return (
    <Group gap={6} wrap="nowrap">
      {Object.entries(MOVES).map(([label, [start, end]]) => {
        const Icon = ICONS[label as keyof typeof MOVES];
        return (
          <ActionIcon
            key={label}
            variant="default"
            size={30}
            aria-label={label}
            title={label}
            onClick={() => zoom.to(start, end)}
          >
            <Icon size={16} />
          </ActionIcon>
        );
      })}
      <Button variant="default" size="xs" onClick={zoom.reset}>
        Reset zoom
      </Button>
    </Group>
  );
}
