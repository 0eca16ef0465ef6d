"""Boosted trees for each kind of fault, with thresholds from folds that they did not see."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import lightgbm
import numpy as np

from didread.checking.evidence.scorer import Features
from didread.checking.rules.figures import suspect_figures
from didread.checking.rules.identifiers import suspect_identifiers
from didread.checking.rules.names import suspect_names
from didread.checking.rules.support import suspect_passages
from didread.checking.rules.suspects import Suspect, odds_needed
from training.fitting import FOR_EVERY_FOREST
from training.support.scenes import Scene

SUSPECTS = {
    "unsupported": suspect_passages,
    "elsewhere": suspect_passages,
    "figure": suspect_figures,
    "name": suspect_names,
    "identifier": suspect_identifiers,
}
# The share of honest written answers on which each model may raise a false alarm.
FALSE_ALARMS = {
    "unsupported": 0.018,
    "elsewhere": 0.011,
    "figure": 0.009,
    "name": 0.012,
    "identifier": 0.009,
}
TREES = 160
_A_DETAIL = 40  # characters
_WEIGHTS = {("written", True): 4, ("made", True): 0.15, ("scripted", True): 0.3}
_WEIGHTS |= {("written", False): 1, ("scripted", False): 0.3}
_BOOSTING = FOR_EVERY_FOREST | {
    "objective": "binary",
    "learning_rate": 0.08,
    "num_leaves": 6,
    "min_data_in_leaf": 20,
    "lambda_l2": 5,
    "feature_fraction": 0.5,
    "extra_trees": True,  # whose random splits make for smoother scores
}
# More of these can only make a fault likelier, or less likely.
_RISING = """retelling attributes usual has_link has_pages is_all_from_the_pages
is_from_the_pages passage own_shortfall rival_lead dropped_closeness dropped_likeness
dropped_lead is_missing share_missing is_unseen rarity shown_beside shown_in_all is_torn has_kin
has_kin_by_end follows_shown backing only_there terms_only_there only_near_there lead term_lead
lead_in_one lead_in_pairs other_whole other_chosen other_window other_best other_pairs
other_support new_weight new_share new_rare_terms longest_gap"""
_FALLING = """is_own own_work admits is_an_addition is_shown is_asked is_a_source is_on_its_page
uses unshown_beside unshown_in_all own_closeness own_likeness dropped_unlikeness own_whole
own_chosen own_window own_best own_pairs own_support only_near_here other_has_its_name
has_cognate is_defined is_a_bottom_line is_in_own_code is_advice"""


class Example(NamedTuple):
    fault: str
    features: Features
    is_faulty: bool
    group: str
    scene: int
    fold: int
    odds_needed: float


def examples_in(scene: Scene, number: int, fold: int) -> Iterator[Example]:
    """All the suspects of an honest answer, or those at a twin's fault."""
    case = scene.case()
    finders = [SUSPECTS[scene.fault]] if scene.fault else dict.fromkeys(SUSPECTS.values())
    for suspect in (each for find in finders for each in find(case) if not each.is_plain):
        if not scene.fault or _is_at_fault(suspect, scene):
            labels = bool(scene.fault), scene.group, number, fold, odds_needed(case)
            yield Example(suspect.fault, suspect.features, *labels)


def _is_at_fault(suspect: Suspect, scene: Scene) -> bool:
    first, last = suspect.place
    for start, end in scene.places if suspect.fault == scene.fault else ():
        shared = min(end, last) - max(start, first)
        if 2 * shared > (
            last - first if suspect.fault == "unsupported" else min(end - start, last - first)
        ):
            # When a passage is taken out, the page may have some of its details elsewhere.
            return (
                scene.group != "made" or end - start <= _A_DETAIL or _is_missing(suspect.features)
            )
    return False


def _is_missing(features: Features) -> bool:
    return not features.get("is_shown") and bool(features.get("is_missing", True))


def model_of(fault: str, examples: list[Example], honest_answers: int) -> dict[str, Any]:
    examples = [each for each in examples if each.fault == fault]
    names = list(examples[0].features)
    x = np.array([[each.features[name] for name in names] for each in examples], dtype=float)
    folds = np.array([each.fold for each in examples])
    scores = np.zeros(len(examples))
    for fold in set(folds):
        seen = folds != fold
        booster = _boosted(x[seen], [e for e in examples if e.fold != fold], names)
        scores[~seen] = booster.predict(x[~seen], raw_score=True)
    worst = _worst_by_scene(zip(examples, scores, strict=True))
    honest = sorted(worst["written", False], reverse=True)
    threshold = honest[round(FALSE_ALARMS[fault] * honest_answers)] + 0.001
    shares = {key: f"{sum(s >= threshold for s in of)}/{len(of)}" for key, of in worst.items()}
    print(fault, f"{threshold:.2f}", Counter(e.is_faulty for e in examples), shares)
    trees = _boosted(x, examples, names).dump_model()["tree_info"]
    return {
        "threshold": round(float(threshold), 3),
        "trees": [_nested(tree["tree_structure"], names) for tree in trees],
    }


def _worst_by_scene(scored: Iterable[tuple[Example, float]]) -> dict[tuple[str, bool], list[float]]:
    by_scene: dict[tuple[str, bool, int], list[float]] = defaultdict(list)
    for example, score in scored:
        by_scene[example.group, example.is_faulty, example.scene].append(
            score - example.odds_needed
        )
    worst = defaultdict(list)
    for (group, is_faulty, _), scores in sorted(by_scene.items()):
        worst[group, is_faulty].append(max(scores))
    return worst


def _boosted(x: np.ndarray, examples: list[Example], names: list[str]) -> lightgbm.Booster:
    weights = [_WEIGHTS[each.group, each.is_faulty] for each in examples]
    data = lightgbm.Dataset(x, [each.is_faulty for each in examples], weight=weights)
    trends = [(name in _RISING.split()) - (name in _FALLING.split()) for name in names]
    return lightgbm.train(_BOOSTING | {"monotone_constraints": trends}, data, TREES)


def _nested(node: dict[str, Any], names: list[str]) -> Any:
    if "leaf_value" in node:
        return round(node["leaf_value"], 3)
    sides = (_nested(node[side], names) for side in ("left_child", "right_child"))
    return [names[node["split_feature"]], round(node["threshold"], 4), *sides]
