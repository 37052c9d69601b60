import { type NotificationData, notifications } from "@mantine/notifications";

/** Says what an action did, in a corner of the screen. */
export function notify(said: NotificationData): void {
  notifications.show({ autoClose: 15_000, closeButtonProps: { "aria-label": "Dismiss" }, ...said });
}
