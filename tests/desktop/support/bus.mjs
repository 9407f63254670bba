// Takes a part of the desktop's on a world's own session bus.

import { Message, sessionBus } from "@jellybrick/dbus-next";

/**
 * Owns `name`, and answers each call of one of `methods` with its `[signature, …values]`.
 * Returns the connection.
 */
export async function serveOnBus(world, name, methods) {
  const bus = sessionBus({ busAddress: world.env.DBUS_SESSION_BUS_ADDRESS });
  world.defer(() => bus.disconnect());
  bus.addMethodHandler((call) => {
    if (!Object.hasOwn(methods, call.member)) return false;
    const [signature, ...values] = methods[call.member](call);
    bus.send(Message.newMethodReturn(call, signature, values));
    return true;
  });
  await bus.requestName(name, 0);
  return bus;
}
