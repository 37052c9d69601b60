import { ActionIcon, Group, Text, useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import { useDidUpdate } from "@mantine/hooks";
import { LogOut, Moon, Sun } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { Link, useLocation } from "wouter";
import { signOut } from "../api/sign-out.ts";
import classes from "./layout.module.css";
import logo from "./logo.svg";

export function Layout({ children }: { children: ReactNode }) {
  const [location] = useLocation();
  const inSettings = location.startsWith("/settings");
  const main = useRef<HTMLElement>(null);
  // As after a page load, the keyboard and screen readers start at the top of the new page.
  useDidUpdate(() => {
    main.current?.focus({ preventScroll: true });
    window.scrollTo(0, 0);
  }, [location]);

  return (
    <>
      <header className={classes.header}>
        <Group gap="xs" wrap="nowrap">
          <img src={logo} alt="" width={26} height={26} />
          <Text fw={650} visibleFrom="xs">
            Patchbay
          </Text>
        </Group>
        <nav className={classes.nav} aria-label="Main">
          <Link href="/" aria-current={!inSettings}>
            Routes
          </Link>
          <Link href="/settings/tokens" aria-current={inSettings}>
            Settings
          </Link>
        </nav>
        <Group gap={4} wrap="nowrap">
          <SchemeToggle />
          <SignOut />
        </Group>
      </header>
      <main ref={main} tabIndex={-1} className={classes.main}>
        {children}
      </main>
    </>
  );
}

const QUIET = { variant: "subtle", color: "gray", size: "lg" };

function SchemeToggle() {
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === "dark" ? "light" : "dark";
  const label = `Use the ${other} theme`;
  return (
    <ActionIcon {...QUIET} aria-label={label} title={label} onClick={() => setColorScheme(other)}>
      {other === "dark" ? <Moon size={18} /> : <Sun size={18} />}
    </ActionIcon>
  );
}

function SignOut() {
  return (
    <ActionIcon {...QUIET} aria-label="Sign out" title="Sign out" onClick={signOut}>
      <LogOut size={18} />
    </ActionIcon>
  );
}
