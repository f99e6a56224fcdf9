"""The lessons that come with the package, and what each is about. Each is the TOML file of its name in this folder."""

SHIPPED = {
    "tour": "a quick look at what the explorer does, and why a bound holds",
    "paper": "Bottou, Cortes and Vapnik (1994), from the exact gap of one classifier to a measured VC dimension",
    "classical": "shattering, VC bounds, structural risk minimisation and margins",
}
