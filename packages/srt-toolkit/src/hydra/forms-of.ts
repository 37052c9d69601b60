import { type Actor, type Control, type Direction, endpointsOf } from "@patchbay/srt-control";
import { formOfUrl } from "./form-url.ts";
import { type EndpointForm, endpointForm } from "./forms.ts";

type Stored = {
  routeId: string;
  id: string;
  caller: Actor;
};

/** What a form for an endpoint needs. Each gives undefined if the stored endpoint is not found. */
export interface Forms {
  /** The inputs of each type of endpoint, with a stored one's values. */
  endpointForm(direction: Direction, stored?: Stored): Promise<EndpointForm | undefined>;
  /** The values that a URL gives those inputs, as `data`, or else `errors`. */
  formOfUrl(
    direction: Direction,
    url: string,
    stored?: Stored,
  ): Promise<ReturnType<typeof formOfUrl> | undefined>;
}

export function formsOf(control: Control): Forms {
  async function find(direction: Direction, { caller, routeId, id }: Stored) {
    const [view] = await control.views(caller, routeId);
    return view && endpointsOf(view.route, direction).find((endpoint) => endpoint.id === id);
  }

  return {
    async endpointForm(direction, stored) {
      if (!stored) return endpointForm(direction);
      const endpoint = await find(direction, stored);
      return endpoint && endpointForm(direction, endpoint, stored.caller);
    },
    async formOfUrl(direction, url, stored) {
      if (!stored) return formOfUrl(direction, url);
      const endpoint = await find(direction, stored);
      return endpoint && formOfUrl(direction, url, { link: endpoint.link, farEnd: control.farEnd(endpoint) });
    },
  };
}
