"""The runtime's workloads with asyncio. Prints the best microseconds per item of each, as JSON."""
import asyncio
import json
import time
from collections.abc import Callable, Coroutine

ROUNDS = 1000
Body = Callable[[], Coroutine[None, None, None]]


async def nest_timeouts() -> None:
    for _ in range(ROUNDS):
        async with asyncio.timeout(10), asyncio.timeout(5):
            await asyncio.sleep(0)


async def keep_yielding() -> None:
    for _ in range(ROUNDS):
        await asyncio.sleep(0)


async def measure(count: int, body: Body, cancel: bool) -> float:
    start = time.perf_counter()
    tasks = [asyncio.create_task(body()) for _ in range(count)]
    if cancel:
        await asyncio.sleep(0)
        for task in tasks:
            task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    return (time.perf_counter() - start) * 1e6 / count / (1 if cancel else ROUNDS)


def best(count: int, body: Body, cancel: bool = False) -> float:
    return min(asyncio.run(measure(count, body, cancel)) for _ in range(3))


if __name__ == "__main__":
    print(json.dumps({"timeouts/100": best(100, nest_timeouts), "yield/100": best(100, keep_yielding),
                      "cancel/100000": best(100_000, lambda: asyncio.sleep(3600), True)}))
