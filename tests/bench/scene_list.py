"""The scenes of a house's cameras, by day and night, and who comes in each.

A scene is made by an FFmpeg filter graph from a source, which is `vtest.avi` or a file in one of the folders that
WATCHPOST_FOOTAGE lists. The visits in made scenes are known from their making. Those in real footage are model-labelled,
from contact sheets, to about a second. `tuned` says that the scene was in view while the rules were chosen."""
import dataclasses

PETS = "vtest.avi"


@dataclasses.dataclass(frozen=True)
class Visit:
    kind: str  # "person" or "vehicle"
    from_s: float
    to_s: float


@dataclasses.dataclass(frozen=True)
class Scene:
    name: str
    light: str
    shows: str
    tuned: bool
    source: str
    visits: tuple[Visit, ...] = ()
    graph: str = ""
    seconds: float = 0
    fps: int = 15
    has_others: bool = False  # More visitors pass than are listed, so no false alarm can be counted.


def people(*times: tuple[float, float]) -> tuple[Visit, ...]:
    return tuple(Visit("person", *one) for one in times)


def vehicles(*times: tuple[float, float]) -> tuple[Visit, ...]:
    return tuple(Visit("vehicle", *one) for one in times)


def held(frame: int, fps: int = 15) -> str:
    return f"trim=start_frame={frame}:end_frame={frame + 1},loop=-1:1,setpts=N/{fps}/TB,fps={fps}"


def street(fps: int = 15) -> str:
    """PETS without its walkers, who are never in one place for long."""
    return f"select='not(mod(n,30))',tmedian=radius=12,{held(0, fps)}"


def driving(left_end: str, fps: int = 15, top: str = "250") -> str:
    """The van of PETS, 140 pixels or five metres long, with its left end at this expression of the time."""
    return (f"{street(fps)},split[a][b];[b]crop=84:64:646:40,scale=140:106[van];"
            f"[a]crop=576:432:0:144,scale=640:480[ground];[ground][van]overlay=x='{left_end}':y='{top}'")


def passing(km_per_hour: int, fps: int) -> str:
    return driving(f"-150+{km_per_hour / 3.6 * 28:.0f}*mod(max(t-2,0),6)", fps)


def falling(length: int, blur: float, pixels_a_frame: int, share: float) -> str:
    """Streaks or flakes in front of a 640 by 360 picture. They begin after two seconds."""
    return (f"format=gbrp[scene];color=black:s=320x{2880 // length}:r=15,format=gray,geq=lum='255*lt(random(0),{share})',{held(0)},"
            f"scale=640:2880,gblur=sigma={blur},scroll=v={-pixels_a_frame / 2880},crop=640:360:0:0,format=gbrp[drops];"
            "[scene][drops]blend=all_mode=screen:all_opacity=0.8:enable='gte(t,2)'")


RAIN, SNOW = falling(16, 0.6, 97, 0.012), falling(3, 1, 9, 0.004)
NIGHT = "format=gray,lut=y='18+val/6',gblur=sigma=0.8"
POSTER = (f"split[a][b];[a]{street()},scale=640:360[wall];[b]{held(0)},crop=60:110:236:208,scale=110:200[figure];"
          "[wall][figure]overlay=90:120")
HEADLIGHTS = (f"{street()},crop=256:144:512:20,scale=640:360,lutyuv=y='16+val/4',format=gbrp,split[dim][b];"
              f"[b]lutrgb=r=val*3:g=val*3:b=val*3[lit];color=black:s=2400x360:r=15,format=gray,geq=lum='255*exp(-pow((X-1200)/130,2))',{held(0)},"
              "crop=640:360:x='max(1700-300*mod(t,7),0)':y=0,format=gbrp[beam];[dim][lit][beam]maskedmerge")
IN_TURN = people((4, 19), (22, 44), (49, 69), (74, 86), (91, 119), (122, 139))
FROM_ABOVE = vehicles((4, 8.5), (14.3, 18), (15, 19), (25, 27.7))

SCENES = (
    Scene("Visitors in turn", "day", "people", False, "one-by-one-person-detection.mp4", IN_TURN),
    Scene("A parcel is taken from a porch", "day", "people", False, "day-porch-parcel.mp4", people((1.5, 11.5))),
    Scene("A man stands in an office", "day", "people", False, "day-office.mp4", people((4.5, 30))),
    Scene("Distant walkers under clouds", "day", "people", False, "day-campus-clouds.mp4", people((0, 3), (1.5, 15), (11, 15), (24, 34)), has_others=True),
    Scene("A van pulls in within 2 s (made)", "day", "vehicles", True, PETS, vehicles((3, 6)), driving("-150+200*clip(t-3,0,2)"), 12),
    Scene("A van brakes for 6 s (made)", "day", "vehicles", True, PETS, vehicles((3, 9)), driving("250-400*pow(1-clip((t-3)/6,0,1),2)"), 14),
    Scene("50 km/h at 5 frames a second (made)", "day", "vehicles", True, PETS, vehicles((2, 5), (8, 11), (14, 17)), passing(50, 5), 19, 5),
    Scene("70 km/h at 5 frames a second (made)", "day", "vehicles", True, PETS, vehicles((2, 5), (8, 11), (14, 17)), passing(70, 5), 19, 5),
    Scene("Cars from above", "day", "vehicles", True, "car-detection.mp4", FROM_ABOVE),
    Scene("A car park from above", "day", "vehicles", False, "day-carpark-above.mp4", vehicles((0, 10.5)) + people((0, 33), (0, 33))),
    Scene("Dogs, and then a van and its driver", "day", "vehicles", True, "day-van-and-dog.mp4", vehicles((13, 28)) + people((14, 26))),
    Scene("A tree in the wind", "day", "weather", True, "cdnet-fall.mp4", (), "crop=720:256:0:0", 64, 25),
    Scene("Another tree", "day", "weather", False, "day-waving-tree.mp4"),
    Scene("Rain in a yard", "day", "weather", True, "day-rain-yard.mp4"),
    Scene("Rain over a poster (made)", "day", "weather", True, PETS, (), f"{POSTER},{RAIN}", 40),
    Scene("Snow over a poster (made)", "day", "weather", False, PETS, (), f"{POSTER},{SNOW}", 40),
    Scene("Visitors in turn, in rain (made)", "day", "weather", False, "one-by-one-person-detection.mp4", IN_TURN[:3], f"scale=640:360,fps=15,{RAIN}", 72),
    Scene("Somebody at a gate, in infrared", "night", "people", True, "night-ir-gate.mp4", people((9, 32))),
    Scene("A man in a black garden", "night", "people", True, "night-dark-garden.mp4", people((0, 15))),
    Scene("Somebody on a drive, in infrared", "night", "people", False, "night-ir-driveway.mp4", people((18, 32))),
    Scene("A prowler at a car", "night", "people", False, "night-car-prowler.mp4", people((0, 18.5)), has_others=True),
    Scene("Visitors in turn, dimmed (made)", "night", "people", False, "one-by-one-person-detection.mp4", IN_TURN, NIGHT, 139, 10),
    Scene("A van pulls in, dimmed (made)", "night", "vehicles", False, PETS, vehicles((3, 7)), driving("-150+140*clip(t-3,0,3)") + "," + NIGHT, 12),
    Scene("Cars with glaring headlights", "night", "vehicles", True, "night-street-headlights.mp4", vehicles((0, 12), (1.5, 5), (3, 6.5), (5.5, 8.5))),
    Scene("A wet road at dusk", "night", "vehicles", False, "night-wet-road.mp4", vehicles((0, 2), (6, 25)), has_others=True),
    Scene("Headlights sweep a parked van (made)", "night", "weather", True, PETS, (), HEADLIGHTS, 22),
    Scene("Insects in infrared", "night", "weather", True, "night-ir-insects.mp4"),
    Scene("A hall's light goes out", "night", "weather", False, "night-lights-off.mp4"),
    Scene("Rain over a poster, dimmed (made)", "night", "weather", False, PETS, (), f"{POSTER},{RAIN},{NIGHT}", 40),
)
