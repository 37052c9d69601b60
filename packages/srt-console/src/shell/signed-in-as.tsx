import { capitalised } from "@patchbay/wording";
import { CircleUser } from "lucide-react";
import { use } from "react";
import { Link } from "wouter";
import { Login } from "../me.ts";
import classes from "./layout.module.css";

export function SignedInAs() {
  const { me } = use(Login);
  if (!me) return null;
  const role = me.wall ? "Wall" : capitalised(me.role);
  return (
    <Link href="/settings/account" className={classes.me} aria-label={`Signed in as ${me.name} ${role}`}>
      <CircleUser size={18} />
      <b>{me.name}</b> {me.name !== me.role && <span>{role}</span>}
    </Link>
  );
}
