import { Link, Redirect } from "wouter";
import { AccountPage } from "../account/account-page.tsx";
import { ChangesPage } from "../activity/changes-page.tsx";
import { useMay } from "../me.ts";
import { TokensPage } from "../tokens/tokens-page.tsx";
import { AllowedPage } from "../ui/allowed-page.tsx";
import { NotFound } from "../ui/not-found.tsx";
import { Page } from "../ui/page.tsx";
import { UsersPage } from "../users/users-page.tsx";
import classes from "./settings.module.css";

const PARTS = [
  { path: "tokens", label: "MCP tokens", needs: "manage_tokens", Content: TokensPage },
  { path: "users", label: "Users", needs: "manage_users", Content: UsersPage },
  { path: "account", label: "Account", Content: AccountPage },
  { path: "changes", label: "Who did what", needs: "get_incident_report", Content: ChangesPage },
];

export function SettingsPage({ path }: { path: string | undefined }) {
  const may = useMay();
  const offered = PARTS.filter(({ needs }) => may(needs));
  if (!path) return <Redirect to={`/settings/${offered[0]?.path}`} replace />;
  const part = PARTS.find((one) => one.path === path);
  if (!part) return <NotFound what="page" />;
  return (
    <AllowedPage to={part.needs}>
      <Page title="Settings" width={1100}>
        <nav aria-label="Settings" className={classes.parts}>
          {offered.map((one) => (
            <Link key={one.path} href={`/settings/${one.path}`} aria-current={one === part}>
              {one.label}
            </Link>
          ))}
        </nav>
        <part.Content />
      </Page>
    </AllowedPage>
  );
}
