"""Endless training batches: boxes as a tracker would meet them, with labels moved to match."""

import math
from dataclasses import dataclass, fields

import torch
from torch import Tensor
from torch.nn import functional

from readroom.datasets.prepared import PICTURE_PX, YAWN_GAP_SIDES, Faces
from readroom.training import warps, webcam
from readroom.training.draws import Draws, per_pixel
from readroom.training.readroom_net import CROP_PX, CROP_SIDES
from readroom.vision.reading import Cues

BACKGROUND_SHARE = 0.3
# Beyond what the network should catch, and short of what it should refuse, it is not told.
CATCH, MISS = (0.36, 0.48), (0.55, 0.8)  # the shift in sides, and the log of the scale
OPEN_EYE = 0.17  # a lid lowered to less than this, but not shut, is neither open nor closed

Labels = dict[str, Tensor]


@dataclass(frozen=True)
class Batch:
    crops: Tensor  # example, 1, row, column; 0 to 255
    cues: Tensor  # as in `Cues`; NaN where unknown


class Batches:
    def __init__(self, faces: Faces, size: int, device: torch.device) -> None:
        self._data = {
            field.name: torch.from_numpy(getattr(faces, field.name)).to(device)
            for field in fields(faces)
        }
        self._draw = Draws(size, device)

    def next(self) -> Batch:
        draw = self._draw
        rows, window = self._choose_windows()
        face = {name: self._data[name][rows] for name in ("box", "roll", "eyes", "mouth")}
        labels = dict(zip(Cues._fields, self._data["cues"][rows].unbind(dim=1), strict=True))
        is_empty = _is_off(face["box"], window, MISS)
        # Hard cases of "not a face": a face's tones upside down, and a head with its face hidden.
        is_frontal = labels["yaw"].abs() < 40
        upside_down, hidden = (is_frontal & draw.chance(0.015) for _ in range(2))
        roll = torch.where(draw.chance(0.12), draw.uniform(-0.7, 0.7), draw.normal(0.13))
        roll = roll + math.pi * upside_down + draw.uniform(0, 7) * (is_empty & draw.chance(0.5))
        mirror = torch.where(draw.chance(0.5), -1.0, 1.0)

        x, y = self._sampling_points(window, roll, mirror)
        # An empty window gets a head's surroundings too, or an oval alone would mean a face.
        head = torch.where(is_empty[:, None], window, face["box"])
        centre_x, centre_y, side = map(per_pixel, head.unbind(dim=1))
        from_head = torch.hypot((x - centre_x) / 0.52, (y - centre_y) / 0.64) / side
        x, y, light = self._warp(x, y, face, labels)
        grid = torch.stack([x, y], dim=3) * (2 / PICTURE_PX) - 1
        pictures = self._data["pictures"][rows, None] / 255
        crops = functional.grid_sample(pictures, grid, padding_mode="border", align_corners=False)
        crops = crops[:, 0] * light
        crops = torch.where(per_pixel(is_empty & draw.chance(0.25)), 1 - crops.clamp(max=1), crops)
        cover = ((0.95 - from_head) * 6).clamp(0, 1) * per_pixel(hidden)
        crops = webcam.degrade(
            torch.lerp(crops, webcam.texture(crops, draw), cover), from_head, draw
        )

        _label_window(labels, face["box"], window, roll, mirror, is_empty | upside_down | hidden)
        return Batch((crops[:, None] * 255).round(), torch.stack(list(labels.values()), dim=1))

    def _choose_windows(self) -> tuple[Tensor, Tensor]:
        """Which picture each example comes from, and its box there."""
        draw, data = self._draw, self._data
        is_background = draw.chance(BACKGROUND_SHARE)
        rows = torch.where(
            is_background,
            draw.weighted(data["background_weight"]),
            draw.weighted(data["face_weight"]),
        )
        tracked = torch.stack([draw.normal(0.05), draw.normal(0.05), draw.normal(0.07)], dim=1)
        proposed = torch.stack([draw.uniform(-r, r) for r in (0.34, 0.34, 0.47)], dim=1)
        error = torch.where(draw.chance(0.3)[:, None], proposed, tracked)
        side = data["box"][rows, 2:] * error[:, 2:].exp()
        on_face = torch.cat([data["box"][rows, :2] + error[:, :2] * side, side], dim=1)

        places = [draw.uniform(10, PICTURE_PX - 10) for _ in "xy"]
        anywhere = torch.stack([*places, draw.uniform(math.log(26), math.log(150)).exp()], dim=1)
        window = torch.where(is_background[:, None], anywhere, on_face)

        decoy = data["decoys"][draw.uniform(0, len(data["decoys"]) - 1).round().long()]
        is_decoy = is_background & draw.chance(0.15)
        rows = torch.where(is_decoy, decoy[:, 0].long(), rows)
        window = torch.where(is_decoy[:, None], decoy[:, 1:] + tracked * decoy[:, 3:], window)
        return rows, window

    def _sampling_points(
        self, window: Tensor, roll: Tensor, mirror: Tensor
    ) -> tuple[Tensor, Tensor]:
        draw = self._draw
        steps = (torch.arange(CROP_PX, device=draw.device) + 0.5) / CROP_PX - 0.5
        v, u = torch.meshgrid(steps, steps, indexing="ij")
        # A face at the frame's edge: the reader repeats the last row or column.
        edge = per_pixel(torch.where(draw.chance(0.1), draw.uniform(0.2, 0.5), 1.0))
        which = per_pixel(draw.uniform(0, 3).floor())
        u = torch.where(which == 0, torch.minimum(u, edge), u)
        v = torch.where(which == 1, torch.minimum(v, edge), v)
        v = torch.where(which == 2, torch.maximum(v, -edge), v)
        # Other face shapes, from a gentle and smooth distortion.
        bend = torch.randn(draw.count, 2, 4, 4, device=draw.device) * 0.014
        bend = functional.interpolate(bend, CROP_PX, mode="bicubic")
        stretch = per_pixel(draw.normal(0.04).exp())
        u, v = (u * stretch + bend[:, 0]) * per_pixel(mirror), v / stretch + bend[:, 1]
        x, y = _rotate(u, v, per_pixel(roll))
        centre_x, centre_y, side = map(per_pixel, window.unbind(dim=1))
        return centre_x + x * side * CROP_SIDES, centre_y + y * side * CROP_SIDES

    def _warp(
        self, x: Tensor, y: Tensor, face: Labels, labels: Labels
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Close some eyes and open some mouths, and change `labels` and the box to say so.

        Returns the points to sample instead, and how much light is left at each.
        """
        draw = self._draw
        meshed = face["roll"].isfinite() & (labels["yaw"].abs() < 55)
        roll = face["roll"].nan_to_num()

        def upright(part: Tensor) -> Tensor:
            part = part.nan_to_num(1.0)
            return torch.column_stack([*_rotate(part[:, 0], part[:, 1], -roll), part[:, 2:]])

        x, y = _rotate(x, y, per_pixel(-roll))
        # Part-way lids carry the warp's traces too, so that the traces alone do not mean "closed".
        shuts = draw.chance(0.5)
        lowered = torch.where(shuts, draw.uniform(0.95, 1.4), draw.uniform(0.1, 0.6))
        lowered = lowered * (meshed & (labels["eyes_closed"] == 0) & draw.chance(0.26))
        lash_shade, light = per_pixel(draw.uniform(0, 0.4)), torch.ones_like(x)
        for eye in face["eyes"].unbind(dim=1):
            y, lashes = warps.lower_lid(x, y, upright(eye), lowered)
            light = light * (1 - lashes * lash_shade)
        labels["eye_opening"] = labels["eye_opening"] * (1 - lowered).clamp(min=0.15)
        closed = torch.where(labels["eye_opening"] > OPEN_EYE, 0.0, math.nan).masked_fill(shuts, 1)
        labels["eyes_closed"] = torch.where(lowered > 0, closed, labels["eyes_closed"])

        drop = draw.uniform(0.02, 0.28) * (meshed & (labels["smile"] == 0) & draw.chance(0.14))
        drop_px = drop * face["box"][:, 2]
        y, in_mouth, depth = warps.drop_jaw(x, y, upright(face["mouth"]), drop_px)
        light = light * torch.lerp(torch.ones_like(x), _mouth_light(depth, draw), in_mouth)
        labels["mouth_open"] = (labels["mouth_open"] + drop / YAWN_GAP_SIDES).clamp(max=1)
        face["box"][:, 1:] += drop_px[:, None] / 2
        for name in ("frown", "puzzlement", "gaze"):  # the teachers saw the face before the warp
            labels[name] = labels[name].masked_fill((lowered > 0) | (drop > 0), math.nan)
        return *_rotate(x, y, per_pixel(roll)), light


def _mouth_light(depth: Tensor, draw: Draws) -> Tensor:
    """The inside of an open mouth against its lips: teeth, then the dark, then a tongue."""
    teeth = (depth < per_pixel(draw.uniform(-0.15, 0.25))) * per_pixel(draw.uniform(0.6, 1.6))
    tongue = ((depth - per_pixel(draw.uniform(0.3, 1.1))) * 5).clamp(0, 1)
    return per_pixel(draw.uniform(0.05, 0.5)) + teeth + tongue * per_pixel(draw.uniform(0.1, 0.7))


def _rotate(x: Tensor, y: Tensor, angle: Tensor) -> tuple[Tensor, Tensor]:
    return x * angle.cos() - y * angle.sin(), x * angle.sin() + y * angle.cos()


def _is_off(box: Tensor, window: Tensor, limits: tuple[float, float]) -> Tensor:
    apart = (box[:, :2] - window[:, :2]).abs().amax(dim=1) / window[:, 2]
    return (apart > limits[0]) | ((box[:, 2] / window[:, 2]).log().abs() > limits[1])


def _label_window(
    labels: Labels, box: Tensor, window: Tensor, roll: Tensor, mirror: Tensor, missed: Tensor
) -> None:
    """Turn labels of the picture into labels of the rolled and mirrored crop."""
    offset = (box[:, :2] - window[:, :2]) / window[:, 2:]
    log_scale = (box[:, 2] / window[:, 2]).log()
    shift_x, shift_y = _rotate(offset[:, 0], offset[:, 1], -roll)
    labels["shift_x"] = labels["shift_x"] + shift_x * mirror
    labels["shift_y"] = labels["shift_y"] + shift_y
    labels["log_scale"] = labels["log_scale"] + log_scale

    yaw, pitch = labels["yaw"].deg2rad(), labels["pitch"].deg2rad()
    left, up = _rotate(yaw.sin() * pitch.cos(), pitch.sin(), -roll)
    labels["yaw"] = torch.atan2(left, yaw.cos() * pitch.cos()).rad2deg() * mirror
    labels["pitch"] = up.clamp(-1, 1).asin().rad2deg()
    labels["yaw"] = labels["yaw"].masked_fill(pitch.abs() > 1.3, math.nan)  # none at the poles
    labels["gaze"] = labels["gaze"] * mirror

    caught = ~_is_off(box, window, CATCH) & ~missed
    for name, values in labels.items():
        is_box = name in ("shift_x", "shift_y", "log_scale")
        labels[name] = values.masked_fill(missed if is_box else ~caught, math.nan)
    labels["face"] = labels["face"].masked_fill(missed, 0)
