/** The page that a device code's link opens. */

import { h } from "../lib/dom.js";
import { page } from "../lib/forms.js";
import { profile, replaceAddress } from "../lib/profile.js";
import { become, useDeviceCode } from "../parts/identity.js";

/** It asks first if the browser is somebody already, since anybody can send a link. */
export async function show() {
  const [code] = location.hash.split("/")[2]?.match(/^[\w-]*/) ?? [""];
  const use = async () => {
    const identity = await useDeviceCode(code);
    replaceAddress("#/you"); // so that Back does not use it again
    await become(identity, true);
  };
  const { identity } = profile();
  if (!identity) await use();
  const why = `This link signs you in as another player. ${identity?.name} is kept, under You.`;
  const button = h("button", { class: "primary", onclick: use }, "Use the code");
  return page("A code for this device", identity && [h("p", {}, why), button]);
}
