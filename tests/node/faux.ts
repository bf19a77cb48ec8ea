// A scripted model for pi: it makes the calls in $CALLS one by one, then prints all that it saw.
import { fauxAssistantMessage, fauxProvider, fauxToolCall } from "@earendil-works/pi-ai";

export default function (pi: any) {
  const calls: [string, object][] = JSON.parse(process.env.CALLS!);
  const faux = fauxProvider({ provider: "faux", models: [{ id: "scripted" }] });
  faux.setResponses([
    ...calls.map(([name, input]) =>
      fauxAssistantMessage([fauxToolCall(name, input)], { stopReason: "toolUse" }),
    ),
    (context) => fauxAssistantMessage(JSON.stringify(context)),
  ]);
  pi.registerProvider(faux.provider);
}
