"""The fields of a .bgf file that are read. Its errors and luck are left out."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

_Score = Annotated[int, Field(ge=0, le=999_999)]
_Points = Annotated[list[int], Field(max_length=15)]


class _Fields(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True)


class FirstLine(_Fields):
    version: str = ""
    compress: bool
    use_smile: bool = False


class Move(_Fields):
    type: str = "amove"
    player: Literal[-1, 1]
    red: int
    green: int
    sources: _Points = Field(default=[], alias="from")
    targets: _Points = Field(default=[], alias="to")


class Start(_Fields):
    points: Annotated[list[int], Field(max_length=100)]
    cube: int = 1
    game_mode: int = 0
    egyptian: bool = False


class GameFields(_Fields):
    score_green: _Score
    score_red: _Score
    is_crawford: bool | None = None
    won_points: _Score = 0
    game_mode: int = 0
    initial: Start | None = None
    moves: Annotated[list[Move], Field(fail_fast=True)]


class MatchFields(_Fields):
    matchlen: int = Field(ge=0)
    name_green: str
    name_red: str
    date: str | None = None
    site_match_id: str | None = Field(default=None, alias="extMatchID")
    use_crawford: bool = True
    use_jacoby: bool = False
    use_cube: bool = True
    cube_limit: int = -1
    game_mode: int = 0
    rating_green: float | None = None
    rating_red: float | None = None
    final_green: _Score = 0
    final_red: _Score = 0
    games: Annotated[list[GameFields], Field(fail_fast=True)]
