// The scenarios of one file share a browser.
import "./scenarios/forms.ts";
import "./scenarios/form-faults.ts";
import "./scenarios/nothing-lost.ts";
import "./scenarios/schedule.ts";
import "./scenarios/dialogs.ts";
import "./scenarios/many-routes.ts";
import "./scenarios/plain-http.ts";
