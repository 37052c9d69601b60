import { Button, Stack, Text } from "@mantine/core";
import { Component, type ReactNode, Suspense } from "react";
import { Notice } from "./notice.tsx";
import { Pending } from "./pending.tsx";

/** Holds a part that is loaded when first shown. That fails while the gateway is lost, and after an upgrade. */
export class LoadedLater extends Component<{ children: ReactNode }, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError = () => ({ hasFailed: true });

  override render() {
    if (!this.state.hasFailed) return <Suspense fallback={<Pending />}>{this.props.children}</Suspense>;
    return (
      <Notice tone="bad">
        <Stack gap="xs" align="flex-start">
          <Text inherit>
            This part of the console could not be shown. The gateway may have been upgraded, or may not be
            answering.
          </Text>
          <Button variant="default" size="xs" onClick={() => location.reload()}>
            Reload the page
          </Button>
        </Stack>
      </Notice>
    );
  }
}
