import { Stack, Switch, Tabs, Text } from "@mantine/core";
import type { Instructions } from "@patchbay/srt-toolkit";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { read } from "../api/tools.ts";
import type { Endpoint } from "../api/types.ts";
import { dateTime } from "../format.ts";
import { useMay } from "../me.ts";
import { plainWords } from "../plain-words.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Notice } from "../ui/notice.tsx";
import { Pending } from "../ui/pending.tsx";
import { ClientInstructions } from "./client-instructions.tsx";

const TITLES: Record<string, string> = {
  browser: "Browser",
  obs: "OBS",
  vmix_makito: "vMix, Makito",
  vlc: "VLC",
  gstreamer: "GStreamer",
  srt_live_transmit: "srt-live-transmit",
};

interface ConnectInfo {
  endpoints: [{ warnings: string[]; link_expires_at?: string; clients: Record<string, Instructions> }];
}

interface Props {
  title: string;
  endpoint: Endpoint;
  onClose(): void;
}

function secretOf({ schema, passphrase }: Endpoint): string | undefined {
  if (schema === "HLS") return "link";
  if (schema === "RTMP") return "stream key";
  return passphrase ? "passphrase" : undefined;
}

export function ConnectDialog({ title, endpoint, onClose }: Props) {
  const mayReveal = useMay()("reveal_secrets");
  const [isAsked, setIsAsked] = useState(false);
  const reveal = isAsked && mayReveal;
  const { data, error } = useQuery({
    queryKey: ["connect", endpoint.id, reveal],
    queryFn: () =>
      read<ConnectInfo>("get_connect_info", {
        route_id: endpoint.route_id,
        endpoint_id: endpoint.id,
        reveal,
      }),
    placeholderData: keepPreviousData,
    // Each reveal is recorded, so none happens unasked.
    staleTime: "static",
  });
  const info = data?.endpoints[0];
  const secret = secretOf(endpoint);

  return (
    <Dialog title={title} size={680} centered={false} yOffset="8dvh" onClose={onClose}>
      {info ? (
        <Stack>
          <Tabs variant="pills" defaultValue={Object.keys(info.clients)[0]} keepMounted={false}>
            <Tabs.List aria-label="Program">
              {Object.keys(info.clients).map((client) => (
                <Tabs.Tab key={client} value={client} px="sm" py={8}>
                  {TITLES[client] ?? client}
                </Tabs.Tab>
              ))}
            </Tabs.List>
            {Object.entries(info.clients).map(([client, instructions]) => (
              <Tabs.Panel key={client} value={client} pt="md">
                <ClientInstructions {...instructions} />
              </Tabs.Panel>
            ))}
          </Tabs>
          {secret && mayReveal && (
            <Switch
              label={`Show the ${secret} (this is recorded)`}
              checked={reveal}
              onChange={(event) => setIsAsked(event.target.checked)}
            />
          )}
          {info.link_expires_at && <Text size="sm">It works until {dateTime(info.link_expires_at)}.</Text>}
          {info.warnings.map((warning) => (
            <Notice key={warning} tone="warning">
              {plainWords(warning)}
            </Notice>
          ))}
        </Stack>
      ) : (
        <Pending error={error} />
      )}
    </Dialog>
  );
}
