"""How a design's columns change with one predictor."""

from dataclasses import replace

from regression.design.design import Design
from regression.design.terms.kind import Steps
from regression.numerics.matrix import ModelMatrix, Variable


def steps_in(design: Design, column: str) -> Steps:
    """Which changes in a numeric predictor move the linear predictor alike, over all its terms, curves being lines."""
    by_term = [[f for f in term.factors if f.key == column] for term in design.terms if not term.marks_blanks]
    factors = [factor.straightened for own in by_term for factor in own]
    multiplies_itself = any(len(own) > 1 for own in by_term)
    if multiplies_itself or len({(factor.kind, factor.steps) for factor in factors}) > 1:
        return Steps.TURNING
    return factors[0].steps


def slope_matrix(design: Design, matrix: ModelMatrix, column: str) -> ModelMatrix:
    """The derivative of each of the matrix's entries with respect to one predictor, by the product rule."""
    variables, blocks = list(matrix.variables), []
    for place, source in enumerate(design.basis.sources):
        if source.column != column or source.marks_blanks:
            continue
        own, slope_place = matrix.variables[place], len(variables)
        variables.append(Variable(own.values, source.slope, scale=own.scale, line=own.line))
        blocks += [
            replace(block, variables=(*block.variables[:i], slope_place, *block.variables[i + 1 :]))
            for block in matrix.blocks
            for i, variable in enumerate(block.variables)
            if variable == place
        ]
    return replace(matrix, variables=tuple(variables)).only(blocks)
