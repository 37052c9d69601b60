// The scenarios of one file share a browser.
import "./scenarios/sign-in.ts";
import "./scenarios/tokens.ts";
import "./scenarios/users.ts";
import "./scenarios/roles.ts";
import "./scenarios/nodes.ts";
