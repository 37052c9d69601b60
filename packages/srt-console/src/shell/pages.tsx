import { type ComponentType, lazy } from "react";
import { Redirect, Route, Switch, useLocation } from "wouter";
import { OverviewPage } from "../overview/overview-page.tsx";
import { RoutePage } from "../route/route-page.tsx";
import { AllowedPage } from "../ui/allowed-page.tsx";
import { LoadedLater } from "../ui/loaded-later.tsx";
import { NotFound } from "../ui/not-found.tsx";

const later = <Props extends object>(load: () => Promise<ComponentType<Props>>) =>
  lazy(async () => ({ default: await load() }));

// The wall and a route's page come with the console, so that they open while the gateway is in trouble.
const NewRoutePage = later(async () => (await import("../forms/new-route-page.tsx")).NewRoutePage);
const EditRoutePage = later(async () => (await import("../forms/edit-route-page.tsx")).EditRoutePage);
const EndpointPage = later(async () => (await import("../forms/endpoint-page.tsx")).EndpointPage);
const RecordingsPage = later(async () => (await import("../recordings/recordings-page.tsx")).RecordingsPage);
const AvailabilityPage = later(
  async () => (await import("../availability/availability-page.tsx")).AvailabilityPage,
);
const NodesPage = later(async () => (await import("../nodes/nodes-page.tsx")).NodesPage);
const SettingsPage = later(async () => (await import("../settings/settings-page.tsx")).SettingsPage);

/** A new first part of a path also goes into the gateway's `http/console.ts`. */
export function Pages() {
  const [location] = useLocation();
  return (
    <LoadedLater key={location}>
      <Switch>
        <Route path="/" component={OverviewPage} />
        <Route path="/routes">
          <Redirect to="/" replace />
        </Route>
        <Route path="/routes/new">
          <AllowedPage to="create_route">
            <NewRoutePage />
          </AllowedPage>
        </Route>
        <Route path="/routes/:id">{({ id }) => <RoutePage key={id} routeId={id} />}</Route>
        <Route path="/routes/:id/edit">
          {({ id }) => (
            <AllowedPage to="update_route">
              <EditRoutePage routeId={id} />
            </AllowedPage>
          )}
        </Route>
        {(["source", "destination"] as const).map((kind) => (
          <Route key={kind} path={`/routes/:id/${kind}s/:endpoint`}>
            {({ id, endpoint }) => (
              <AllowedPage to={`${endpoint === "new" ? "create" : "update"}_${kind}`}>
                <EndpointPage routeId={id} kind={kind} endpointId={endpoint} />
              </AllowedPage>
            )}
          </Route>
        ))}
        <Route path="/recordings" component={RecordingsPage} />
        <Route path="/availability" component={AvailabilityPage} />
        <Route path="/nodes" component={NodesPage} />
        <Route path="/settings/:part?">
          {({ part }) => (
            <AllowedPage>
              <SettingsPage path={part} />
            </AllowedPage>
          )}
        </Route>
        <Route>
          <NotFound what="page" />
        </Route>
      </Switch>
    </LoadedLater>
  );
}
