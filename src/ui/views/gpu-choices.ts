export const GPU_CHOICES = [
  ["auto", "Use it if there is one"],
  ["off", "Do not use it"],
  ["any", "Even an emulated one (very slow)"],
];
