// One test file, so that all the scenarios share one browser.
import "./scenarios/sign-in.ts";
import "./scenarios/tokens.ts";
import "./scenarios/forms.ts";
import "./scenarios/form-faults.ts";
import "./scenarios/nothing-lost.ts";
import "./scenarios/schedule.ts";
import "./scenarios/dialogs.ts";
import "./scenarios/users.ts";
import "./scenarios/roles.ts";
import "./scenarios/many-routes.ts";
import "./scenarios/plain-http.ts";
import "./scenarios/on-air.ts";
import "./scenarios/overview.ts";
import "./scenarios/playback.ts";
import "./scenarios/operate.ts";
import "./scenarios/history.ts";
import "./scenarios/nodes.ts";
