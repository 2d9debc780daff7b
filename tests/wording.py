from regression.present.compare.findings import evidence, headline


def verdict_text(contest):
    return f"{headline(contest)} {evidence(contest)}"
