"""Times the crowd on RVO2 or JuPedSim, for `src/crowd.rs`, whose constants these are.

The arguments are the peer and the steps. Each line of input is a walker's position and velocity.
"""

import math
import sys
import time
from collections.abc import Callable

import jupedsim
import pyrvo

DT = 1 / 30
RADIUS = 0.25
SPEED = 1.4
HORIZON = 2.0
NEIGHBOURS = 10
# JuPedSim needs a goal for each walker, inside a floor. This is further than any walks.
AHEAD = 10.0

Point = tuple[float, float]
Walker = tuple[Point, Point]


def along(velocity: Point, length: float) -> Point:
    scale = length / math.hypot(*velocity)
    return velocity[0] * scale, velocity[1] * scale


def on_rvo2(walkers: list[Walker]) -> Callable[[], object]:
    simulator = pyrvo.RVOSimulator()
    simulator.set_time_step(DT)
    reach = SPEED * HORIZON
    simulator.set_agent_defaults(reach, NEIGHBOURS, HORIZON, HORIZON, RADIUS, SPEED)
    for position, velocity in walkers:
        agent = simulator.add_agent(position)
        simulator.set_agent_velocity(agent, velocity)
        simulator.set_agent_pref_velocity(agent, along(velocity, SPEED))
    return lambda: simulator.do_step()


def on_jupedsim(walkers: list[Walker]) -> Callable[[], object]:
    edge = max(abs(part) for position, _ in walkers for part in position) + 2 * AHEAD
    floor = [(-edge, -edge), (edge, -edge), (edge, edge), (-edge, edge)]
    model = jupedsim.CollisionFreeSpeedModel()
    simulation = jupedsim.Simulation(model=model, geometry=floor, dt=DT)
    stage = simulation.add_direct_steering_stage()
    journey = simulation.add_journey(jupedsim.JourneyDescription([stage]))
    for position, _ in walkers:
        parameters = jupedsim.CollisionFreeSpeedModelAgentParameters(
            position=position,
            radius=RADIUS,
            desired_speed=SPEED,
            journey_id=journey,
            stage_id=stage,
        )
        simulation.add_agent(parameters)
    for agent, ((x, y), velocity) in zip(simulation.agents(), walkers, strict=True):
        east, north = along(velocity, AHEAD)
        agent.target = (x + east, y + north)
    return lambda: simulation.iterate()


def main() -> None:
    peer, steps = sys.argv[1:]
    rows = (map(float, line.split()) for line in sys.stdin)
    walkers = [((x, y), (vx, vy)) for x, y, vx, vy in rows]
    step = {"RVO2": on_rvo2, "JuPedSim": on_jupedsim}[peer](walkers)
    start = time.perf_counter()
    for _ in range(int(steps)):
        step()
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
