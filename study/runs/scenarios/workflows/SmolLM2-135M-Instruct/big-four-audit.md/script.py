import logging
from inspect import signature

from huggingface.metrics.metric_model import MetricModel, MetricMetric
from huggingface.testing.pytorch_model_testing import PytorchModelTest, PyTorchMetric

class TestMetricModel(object):
  """
  The MetricModel class checks two things against the model and reports the result.
  """

  def __init__(self, metrics):
    self.metrics = metrics

  def __repr__(self):
    return f"TestMetricsModel({})MetricsModel({})".format(
        self.metrics.name, self.__dict__, ", ".join(map(str, self.metrics.data))
    )

  def estimate_metrics(self):
    return self.__get_metrics__()

  def test_metrics(self, testpoint):
    """Check the MetricModel of this model."""
    self.__check_metrics_for_instance(testpoint)

  def call_model(self, model):
    """Call the metric model of this model."""
    self.predict_metrics(model)

  def call_performance(self, performance_metric):
    """Get the MetricModel of this model."""
    result = self.call_metrics(self.metrics)
    result['estimate'] = result['estimate'] is None or result['estimate'][result['estimate']]
    result['se'] = result['se']

    return result

  def call_precision_recall_f1(self, precision_recall_f1):
    """Check if the MetricModel produced exactly a 95% F1 score."""
    return precision_recall_f1.eq(precision_recall_f1)

  def predict_metrics(self, metric_model):
    """Get the MetricModel predictions of this model."""

    return self.__get_metrics__()

  def check_metrics(self, testpoint=False):
    """Check the MetricModel of this model."""
    self.__check_metrics_for_instance(testpoint)

  def test_metrics(self, testpoint):
    """Can't get an instance of this model. """
    return self.__check_metrics_for_instance(testpoint)

  def call_precision_recall_f1(self, metric_value):
    """Check the MetricModel of this function for all values. (1) A precision ratio or (2) A recall ratio."""
    self.call_metrics(
        [metric_value]
    )

  def predict_metrics(self, metric_value):
    """Get the MetricModel predictions of this function. (1) A ratio or (2) A recall ratio."""
    return self.__get_metrics__()

  def check_metrics(self, testpoint=False):
    """Check the MetricModel of this model."""
    self.__check_metrics_for_instance(testpoint)

  def call_precision_recall_f1(self, metrics):
    """Check if the MetricModel produced exactly a 95% F1 score."""
    return metrics.eq(self.metrics.mean(), 1.0)

  def get_metrics_and_params(self):
    """Get the MetricModel’s parameters."""

    return self.__get_metrics(), self.get_params(), self.get_params_to_constant_metrics(),
    self.get_params_to_constant_metrics(), self.get_params_to_ratio_of_features_ratio()


if __name__ == "__main__":
  # ---- test metrics ----------
  test_model = TestMetricModel(
    lambda: len(list(sorted(range(4), key=lambda val: val['estimate'] > 0.05)))
  )
  test_model.call_model(test_model)
  test_system = TestSystem("System:", {
      "model": test_model.model,
      "metric": test_model.Metric,
      "parameters": test_system.parameters
  })
  metric_system = MetricSystem("{:d}):::": test_system, {
      "estimate": (0.0.930),
      "se": 0.930,
      "ratio": 0.466
    })
  metric_system.predict("metric_system:"):
    assert metric_system.evaluate("metric_system:"):
