import { ActionIcon, Group, Text, useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import { useDidUpdate } from "@mantine/hooks";
import { LogOut, Moon, Sun } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { Link, useLocation } from "wouter";
import { signOut } from "../api/sign-out.ts";
import classes from "./layout.module.css";
import logo from "./logo.svg";
import { SignedInAs } from "./signed-in-as.tsx";

/** `paths` are the first parts of the addresses that belong to it. */
const SECTIONS = [
  { label: "Routes", href: "/", paths: ["", "routes"] },
  { label: "Recordings", href: "/recordings", paths: ["recordings"] },
  { label: "Availability", href: "/availability", paths: ["availability"] },
  { label: "Nodes", href: "/nodes", paths: ["nodes"] },
  { label: "Settings", href: "/settings", paths: ["settings"] },
];

export function Layout({ children }: { children: ReactNode }) {
  const [location] = useLocation();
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
          <Text fw={650}>Patchbay</Text>
        </Group>
        <nav className={classes.nav} aria-label="Main">
          {SECTIONS.map(({ label, href, paths }) => (
            <Link key={href} href={href} aria-current={paths.includes(location.split("/")[1] ?? "")}>
              {label}
            </Link>
          ))}
        </nav>
        <Group gap={4} wrap="nowrap" ml="auto">
          <SignedInAs />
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
