import { Redirect, Route, Switch } from "wouter";
import { EditRoutePage } from "../forms/edit-route-page.tsx";
import { EndpointPage } from "../forms/endpoint-page.tsx";
import { NewRoutePage } from "../forms/new-route-page.tsx";
import { OverviewPage } from "../overview/overview-page.tsx";
import { RoutePage } from "../route/route-page.tsx";
import { TokensPage } from "../tokens/tokens-page.tsx";
import { NotFound } from "../ui/not-found.tsx";

export function Pages() {
  return (
    <Switch>
      <Route path="/" component={OverviewPage} />
      <Route path="/routes">
        <Redirect to="/" replace />
      </Route>
      <Route path="/routes/new" component={NewRoutePage} />
      <Route path="/routes/:id">{({ id }) => <RoutePage key={id} routeId={id} />}</Route>
      <Route path="/routes/:id/edit">{({ id }) => <EditRoutePage routeId={id} />}</Route>
      <Route path="/routes/:id/sources/:endpoint">
        {({ id, endpoint }) => <EndpointPage routeId={id} kind="source" endpointId={endpoint} />}
      </Route>
      <Route path="/routes/:id/destinations/:endpoint">
        {({ id, endpoint }) => <EndpointPage routeId={id} kind="destination" endpointId={endpoint} />}
      </Route>
      <Route path="/settings">
        <Redirect to="/settings/tokens" replace />
      </Route>
      <Route path="/settings/tokens" component={TokensPage} />
      <Route>
        <NotFound what="page" />
      </Route>
    </Switch>
  );
}
