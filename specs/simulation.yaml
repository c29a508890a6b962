title: A line and LOESS against a known curve
analyses:
  age:
    kind: simulation
    truth: 1e-10 * x * exp(1.4 * x - 0.015 * x * x) / 10
    range: [15, 70]
    noise: {law: uniform, mean: 50000, sd: 28867.5} # Uniform from 0 to 100,000.
    fits: {Line: linear, LOESS: {span: 0.5}}
    studies: [mean_fit, bias_variance, band, standard_error, convergence]
  bands:
    kind: simulation
    truth: sin(6 * x)
    samples: 40
    fits: {LOESS: loess}
    studies: [coverage]
