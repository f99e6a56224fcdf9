"""The works that the bounds and methods rest on. A field that no public record confirmed is left empty."""

from dataclasses import dataclass
from typing import Literal

#: BibTeX's types of entry.
Kind = Literal["article", "inproceedings", "incollection", "book", "techreport", "misc"]


@dataclass(frozen=True, kw_only=True)
class Source:
    """One published work, for the `sources` of a bound.

    Examples
    --------
    >>> Source(key="cover1965", authors=("Cover, Thomas M.",), title="Geometrical and Statistical …", year=1965).short
    'Cover 1965'
    """

    key: str
    #: Each author as "Surname, Given names".
    authors: tuple[str, ...]
    title: str
    year: int | None = None
    kind: Kind = "article"
    #: The journal, the proceedings, the collection, a book's publisher or a report's institution.
    venue: str = ""
    publisher: str = ""
    volume: str = ""
    number: str = ""
    pages: str = ""
    doi: str = ""
    arxiv: str = ""
    #: What a reader should know before relying on it, such as that it is a preprint.
    note: str = ""

    @property
    def short(self) -> str:
        """Return a short citation: the surnames and the year.

        >>> BOTTOU_1994.short
        'Bottou, Cortes, Vapnik 1994'
        """
        surnames = ", ".join(author.partition(",")[0] for author in self.authors)
        return surnames if self.year is None else f"{surnames} {self.year}"


_JACM = "Journal of the ACM"
_JMLR = "Journal of Machine Learning Research"
_NEURIPS = "Advances in Neural Information Processing Systems"
_LEBOEUF = ("Leboeuf, Jean-Samuel", "LeBlanc, Frédéric", "Marchand, Mario")

# Random splits and the effective dimension

BOTTOU_1994 = Source(
    key="bottou1994effective",
    authors=("Bottou, Léon", "Cortes, Corinna", "Vapnik, Vladimir"),
    title="On the Effective VC Dimension",
    year=1994,
    kind="techreport",
    venue="Neuroprose",
    number="bottou-effvc.ps.Z",
)
DERBEKO_2004 = Source(
    key="derbeko2004explicit",
    authors=("Derbeko, Philip", "El-Yaniv, Ran", "Meir, Ron"),
    title="Explicit Learning Curves for Transduction and Application to Clustering and Compression Algorithms",
    year=2004,
    venue="Journal of Artificial Intelligence Research",
    volume="22",
    pages="117–142",
    arxiv="1107.0046",
)
VAPNIK_1994 = Source(
    key="vapnik1994measuring",
    authors=("Vapnik, Vladimir", "Levin, Esther", "Le Cun, Yann"),
    title="Measuring the VC-Dimension of a Learning Machine",
    year=1994,
    venue="Neural Computation",
    volume="6",
    number="5",
    pages="851–876",
)
SERFLING_1974 = Source(
    key="serfling1974probability",
    authors=("Serfling, Robert J.",),
    title="Probability Inequalities for the Sum in Sampling without Replacement",
    year=1974,
    venue="The Annals of Statistics",
    volume="2",
    number="1",
    pages="39–48",
    doi="10.1214/aos/1176342611",
)
BARDENET_2015 = Source(
    key="bardenet2015concentration",
    authors=("Bardenet, R.", "Maillard, O.-A."),
    title="Concentration Inequalities for Sampling without Replacement",
    year=2015,
    venue="Bernoulli",
    volume="21",
    number="3",
    pages="1361–1385",
    doi="10.3150/14-BEJ605",
)

# The true risk of a class

VAPNIK_1971 = Source(
    key="vapnik1971uniform",
    authors=("Vapnik, V. N.", "Chervonenkis, A. Ya."),
    title="On the Uniform Convergence of Relative Frequencies of Events to Their Probabilities",
    year=1971,
    venue="Theory of Probability and Its Applications",
    volume="16",
    number="2",
    pages="264–280",
)
VAPNIK_1998 = Source(
    key="vapnik1998statistical",
    authors=("Vapnik, Vladimir N.",),
    title="Statistical Learning Theory",
    year=1998,
    kind="book",
    venue="Wiley",
)
CORTES_2019 = Source(
    key="cortes2019relative",
    authors=("Cortes, C.", "Greenberg, S.", "Mohri, M."),
    title="Relative Deviation Learning Bounds and Generalization with Unbounded Loss Functions",
    year=2019,
    venue="Ann. Math. Artif. Intell.",
    volume="85",
    pages="45–70",
)
BURGES_1998 = Source(
    key="burges1998tutorial",
    authors=("Burges, Christopher J. C.",),
    title="A Tutorial on Support Vector Machines for Pattern Recognition",
    year=1998,
    venue="Data Mining and Knowledge Discovery",
    volume="2",
    number="2",
    pages="121–167",
    doi="10.1023/A:1009715923555",
)
ABU_MOSTAFA_2012 = Source(
    key="abumostafa2012learning",
    authors=("Abu-Mostafa, Yaser S.", "Magdon-Ismail, Malik", "Lin, Hsuan-Tien"),
    title="Learning from Data",
    year=2012,
    kind="book",
    venue="AMLBook",
)
PARRONDO_1993 = Source(
    key="parrondo-bounds",
    authors=("Parrondo", "Van den Broeck"),
    title="Vapnik-Chervonenkis Bounds for Generalization",
    kind="misc",
)
DEVROYE_1982 = Source(
    key="devroye1982bounds",
    authors=("Devroye, L.",),
    title="Bounds for the Uniform Deviation of Empirical Measures",
    year=1982,
    kind="misc",
)
BLUMER_1989 = Source(
    key="blumer1989learnability",
    authors=("Blumer, Anselm", "Ehrenfeucht, Andrzej", "Haussler, David", "Warmuth, Manfred K."),
    title="Learnability and the Vapnik-Chervonenkis Dimension",
    year=1989,
    venue=_JACM,
    volume="36",
    number="4",
    pages="929–965",
    doi="10.1145/76359.76371",
)
CATONI_2004 = Source(
    key="catoni2004improved",
    authors=("Catoni, Olivier",),
    title="Improved Vapnik Cervonenkis Bounds",
    year=2004,
    kind="misc",
    venue="HAL preprint hal-00003056",
)
LUGOSI_2002 = Source(
    key="lugosi2002pattern",
    authors=("Lugosi, G.",),
    title="Pattern Classification and Learning Theory",
    year=2002,
    kind="incollection",
    venue="Principles of Nonparametric Learning",
    publisher="Springer",
)
LEBOEUF_2021 = Source(
    key="leboeuf2021improving",
    authors=_LEBOEUF,
    title="Improving Generalization Bounds for VC Classes Using the Hypergeometric Tail Inversion",
    year=2021,
    kind="misc",
    venue="arXiv:2111.00062",
    arxiv="2111.00062",
)

# Growth functions

SAUER_1972 = Source(
    key="sauer1972density",
    authors=("Sauer, Norbert",),
    title="On the Density of Families of Sets",
    year=1972,
    venue="Journal of Combinatorial Theory, Series A",
    volume="13",
    number="1",
    pages="145–147",
    doi="10.1016/0097-3165(72)90019-2",
)
COVER_1965 = Source(
    key="cover1965geometrical",
    authors=("Cover, Thomas M.",),
    title="Geometrical and Statistical Properties of Systems of Linear Inequalities with Applications in Pattern "
    "Recognition",
    year=1965,
    venue="IEEE Transactions on Electronic Computers",
    volume="EC-14",
    number="3",
    pages="326–334",
    doi="10.1109/PGEC.1965.264137",
)
LEBOEUF_2020 = Source(
    key="leboeuf2020decision",
    authors=_LEBOEUF,
    title="Decision Trees as Partitioning Machines to Characterize Their Generalization Properties",
    year=2020,
    kind="inproceedings",
    venue=_NEURIPS,
    arxiv="2010.07374",
)

# Compression

FLOYD_1995 = Source(
    key="floyd1995sample",
    authors=("Floyd, Sally", "Warmuth, Manfred"),
    title="Sample Compression, Learnability, and the Vapnik-Chervonenkis Dimension",
    year=1995,
    venue="Machine Learning",
    volume="21",
    number="3",
    pages="269–304",
)
LANGFORD_2005 = Source(
    key="langford2005tutorial",
    authors=("Langford, John",),
    title="Tutorial on Practical Prediction Theory for Classification",
    year=2005,
    venue=_JMLR,
    volume="6",
    pages="273–306",
)
CAMPI_2023 = Source(
    key="campi2023compression",
    authors=("Campi, M. C.", "Garatti, S."),
    title="Compression, Generalization and Learning",
    year=2023,
    venue=_JMLR,
    volume="24",
    number="339",
    pages="1–74",
)
PACCAGNAN_2023 = Source(
    key="paccagnan2023pick",
    authors=("Paccagnan, D.", "Campi, M. C.", "Garatti, S."),
    title="The Pick-to-Learn Algorithm: Empowering Compression for Tight Generalization Bounds and Improved "
    "Post-training Performance",
    year=2023,
    kind="inproceedings",
    venue=_NEURIPS,
    volume="36",
)

# PAC-Bayes

MCALLESTER_1999 = Source(
    key="mcallester1999pac",
    authors=("McAllester, David A.",),
    title="PAC-Bayesian Model Averaging",
    year=1999,
    kind="inproceedings",
    venue="Proceedings of the Twelfth Annual Conference on Computational Learning Theory",
    pages="164–170",
    doi="10.1145/307400.307435",
)
SEEGER_2002 = Source(
    key="seeger2002pac",
    authors=("Seeger, Matthias",),
    title="PAC-Bayesian Generalisation Error Bounds for Gaussian Process Classification",
    year=2002,
    venue=_JMLR,
    volume="3",
    pages="233–269",
)
MAURER_2004 = Source(
    key="maurer2004note",
    authors=("Maurer, Andreas",),
    title="A Note on the PAC Bayesian Theorem",
    year=2004,
    kind="misc",
    venue="arXiv:cs/0411099",
    arxiv="cs/0411099",
)
CATONI_2007 = Source(
    key="catoni2007pac",
    authors=("Catoni, Olivier",),
    title="PAC-Bayesian Supervised Classification: The Thermodynamics of Statistical Learning",
    year=2007,
    kind="book",
    venue="Institute of Mathematical Statistics",
    doi="10.1214/074921707000000391",
    arxiv="0712.0248",
)
BEGIN_2014 = Source(
    key="begin2014pac",
    authors=("Bégin, L.", "Germain, P.", "Laviolette, F.", "Roy, J.-F."),
    title="PAC-Bayesian Theory for Transductive Learning",
    year=2014,
    kind="inproceedings",
    venue="Artificial Intelligence and Statistics",
    pages="105–113",
)
THIEMANN_2017 = Source(
    key="thiemann2017strongly",
    authors=("Thiemann, Niklas", "Igel, Christian", "Wintenberger, Olivier", "Seldin, Yevgeny"),
    title="A Strongly Quasiconvex PAC-Bayesian Bound",
    year=2017,
    kind="inproceedings",
    venue="International Conference on Algorithmic Learning Theory",
    pages="466–492",
    arxiv="1608.05610",
)

# Held-out errors and losses

CLOPPER_1934 = Source(
    key="clopper1934use",
    authors=("Clopper, C. J.", "Pearson, E. S."),
    title="The Use of Confidence or Fiducial Limits Illustrated in the Case of the Binomial",
    year=1934,
    venue="Biometrika",
    volume="26",
    number="4",
    pages="404–413",
    doi="10.1093/biomet/26.4.404",
)
CHERNOFF_1952 = Source(
    key="chernoff1952measure",
    authors=("Chernoff, H.",),
    title="A Measure of Asymptotic Efficiency for Tests of a Hypothesis Based on the Sum of Observations",
    year=1952,
    venue="The Annals of Mathematical Statistics",
    volume="23",
    number="4",
    pages="493–507",
    doi="10.1214/aoms/1177729330",
)
HOEFFDING_1963 = Source(
    key="hoeffding1963probability",
    authors=("Hoeffding, W.",),
    title="Probability Inequalities for Sums of Bounded Random Variables",
    year=1963,
    venue="Journal of the American Statistical Association",
    volume="58",
    number="301",
    pages="13–30",
    doi="10.1080/01621459.1963.10500830",
)
BENTKUS_2004 = Source(
    key="bentkus2004hoeffding",
    authors=("Bentkus, Vidmantas",),
    title="On Hoeffding's Inequalities",
    year=2004,
    venue="The Annals of Probability",
    volume="32",
    number="2",
    pages="1650–1673",
    doi="10.1214/009117904000000360",
)
MAURER_2009 = Source(
    key="maurer2009empirical",
    authors=("Maurer, Andreas", "Pontil, Massimiliano"),
    title="Empirical Bernstein Bounds and Sample Variance Penalization",
    year=2009,
    kind="inproceedings",
    venue="Proceedings of the 22nd Conference on Learning Theory",
    arxiv="0907.3740",
)
BATES_2021 = Source(
    key="bates2021distribution",
    authors=("Bates, Stephen", "Angelopoulos, Anastasios", "Lei, Lihua", "Malik, Jitendra", "Jordan, Michael I."),
    title="Distribution-Free, Risk-Controlling Prediction Sets",
    year=2021,
    venue=_JACM,
    volume="68",
    number="6",
    pages="1–34",
    doi="10.1145/3478535",
)
GAFFKE_2005 = Source(
    key="gaffke2005three",
    authors=("Gaffke, Norbert",),
    title="Three Test Statistics for a Nonparametric One-Sided Hypothesis on the Mean of a Nonnegative Variable",
    year=2005,
    venue="Mathematical Methods of Statistics",
    volume="14",
    number="4",
    pages="451–467",
)
LEARNED_MILLER_2019 = Source(
    key="learnedmiller2019new",
    authors=("Learned-Miller, E.", "Thomas, Philip S."),
    title="A New Confidence Interval for the Mean of a Bounded Random Variable",
    year=2019,
    kind="misc",
    arxiv="1905.06208",
)
VLASSIS_2026 = Source(
    key="vlassis2026exact",
    authors=("Vlassis, Nikos", "Thomas, Philip S."),
    title="An Exact Distribution-Free Test for Means of Nonnegative Random Variables",
    year=2026,
    kind="misc",
    arxiv="2607.08415",
    note="the proof is a preprint, known to vcexplore only from summaries",
)

# Two models on the same cases

KAARIAINEN_2005 = Source(
    key="kaariainen2005generalization",
    authors=("Kääriäinen, Matti",),
    title="Generalization Error Bounds Using Unlabeled Data",
    year=2005,
    kind="inproceedings",
    venue="Learning Theory (COLT 2005), Lecture Notes in Computer Science",
    publisher="Springer",
    volume="3559",
    pages="127–142",
    doi="10.1007/11503415_9",
)
MCNEMAR_1947 = Source(
    key="mcnemar1947note",
    authors=("McNemar, Quinn",),
    title="Note on the Sampling Error of the Difference between Correlated Proportions or Percentages",
    year=1947,
    venue="Psychometrika",
    volume="12",
    number="2",
    pages="153–157",
    doi="10.1007/BF02295996",
)
HOLM_1979 = Source(
    key="holm1979simple",
    authors=("Holm, S.",),
    title="A Simple Sequentially Rejective Multiple Test Procedure",
    year=1979,
    venue="Scandinavian Journal of Statistics",
    volume="6",
    number="2",
    pages="65–70",
)
TANGO_1998 = Source(
    key="tango1998equivalence",
    authors=("Tango, T.",),
    title="Equivalence Test and Confidence Interval for the Difference in Proportions for the Paired-Sample Design",
    year=1998,
    venue="Statistics in Medicine",
    volume="17",
    number="8",
    pages="891–908",
)

#: The methods that are no bound. A bound, on errors or on losses, declares its own sources.
METHODS: dict[str, tuple[Source, ...]] = {
    "effective-dimension": (BOTTOU_1994, VAPNIK_1994),
    "growth-function": (VAPNIK_1971, SAUER_1972, COVER_1965, LEBOEUF_2020),
    "pick-to-learn": (PACCAGNAN_2023, CAMPI_2023),
    "refitted-model": (KAARIAINEN_2005,),
    "auc": (HOEFFDING_1963,),
    "mcnemar": (MCNEMAR_1947,),
    "holm": (HOLM_1979,),
    "tango": (TANGO_1998,),
}
