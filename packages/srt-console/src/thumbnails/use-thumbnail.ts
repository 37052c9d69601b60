import { useQuery } from "@tanstack/react-query";
import pLimit from "p-limit";
import { request } from "../api/request.ts";

const REFRESH_MS = 10_000;
/** A picture costs the gateway an ffmpeg run, and holds one of the six connections that the status needs too. */
const inTurn = pLimit(2);

interface Reply {
  data: { taken_at: string };
  display: { type: string; mimeType: string; data: string }[];
}

async function takePicture(route_id: string, source_id: string) {
  const body = { route_id, source_id };
  const { data, display } = await request<Reply>("POST", "/tools/get_thumbnail", { body, isRead: true });
  const image = display.find(({ type }) => type === "image");
  return { url: `data:${image?.mimeType};base64,${image?.data}`, takenAt: data.taken_at };
}

/** A source's picture, renewed for as long as it is used and the tab is in front. */
export function useThumbnail(routeId: string, sourceId: string) {
  return useQuery({
    queryKey: ["thumbnail", sourceId],
    // One that was scrolled away gives up its turn. One under way runs on, as its ffmpeg would.
    queryFn: ({ signal }) =>
      inTurn(() => {
        signal.throwIfAborted();
        return takePicture(routeId, sourceId);
      }),
    refetchInterval: REFRESH_MS,
    staleTime: REFRESH_MS,
    // One that was kept could be from before an outage, and would stay until the next keyframe.
    gcTime: 0,
  });
}
